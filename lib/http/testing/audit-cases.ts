export const auditCases = [];
