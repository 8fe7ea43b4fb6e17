export const correctionCases = [];
