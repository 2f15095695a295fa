/** The bond's role masks. Nothing reads the burner's. */
export const BURNER = 1n;
export const FREEZER = 2n;
export const FORCER = 4n;
export const EVERY_ROLE = BURNER | FREEZER | FORCER;
