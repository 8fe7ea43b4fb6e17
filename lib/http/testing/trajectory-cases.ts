export const trajectoryCases = [];
