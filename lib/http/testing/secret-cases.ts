export const secretCases = [];
