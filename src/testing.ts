export { startSandbox } from '#sandbox';
