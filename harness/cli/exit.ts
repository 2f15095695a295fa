export const Exit = { passed: 0, failed: 1, badInput: 2, fault: 3, interrupted: 130 } as const;
