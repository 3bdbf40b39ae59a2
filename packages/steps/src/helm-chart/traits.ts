export const CHART_TRAITS = {};
