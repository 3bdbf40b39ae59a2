export { PLACES } from './file/manifest.ts';
export { toMiB } from './file/progress.ts';
export { makeBundle, type Program } from './make/make-bundle.ts';
export { openBundle, type OpenBundle } from './run/open.ts';
export { sweepCopies } from './run/sweep.ts';
export { REGISTRY_INPUT } from './run/with-images.ts';
export { listImages } from './survey/list-images.ts';
export { movesBetween } from './survey/moves.ts';
export { pinSources } from './survey/pin.ts';
