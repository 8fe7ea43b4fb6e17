export const checkCases = [];
