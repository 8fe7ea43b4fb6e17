export const ledgerCases = [];
