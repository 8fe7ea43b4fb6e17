export const inspectionCases = [];
