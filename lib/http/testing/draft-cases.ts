export const draftCases = [];
