export const routeSettings = {};
