export { jsonReporter } from './json.ts';
export { plainReporter } from './plain.ts';
export type { ReporterOptions } from './streams.ts';
export { treeReporter, type TreeReporter } from './tree.ts';
