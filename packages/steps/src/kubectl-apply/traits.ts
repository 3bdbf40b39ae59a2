export const MANIFEST_TRAITS = {};
