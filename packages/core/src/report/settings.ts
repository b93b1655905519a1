export const reportSettings = {};
