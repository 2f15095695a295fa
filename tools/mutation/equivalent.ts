export const equivalentBugs: Record<string, string> = {};
