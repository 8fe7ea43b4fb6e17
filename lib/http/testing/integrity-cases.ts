export const integrityCases = [];
