import { afterAll, onTestFinished } from 'vitest';
import { plan } from 'slipway';
import { kubectlApply } from 'slipway/steps';
import { startSandbox } from 'slipway/testing';
import { unique } from './objects.ts';

/** A sandbox that ends with the test. A concurrent test passes the `onTestFinished` of its context. */
export async function ownSandbox(options = {}, cleanUp = onTestFinished) {
  const sandbox = await startSandbox(options);
  cleanUp(sandbox.stop);
  return sandbox;
}

/** A sandbox for all the tests of a file. */
export const fileSandbox = (options) => ownSandbox(options, (stop) => afterAll(() => stop()));

/** A namespace of its own in a sandbox, and plans that install there. */
export function freshNamespace() {
  const namespace = unique();
  const planOf = (steps, outputs = {}) => plan(namespace, { namespace, steps, outputs });
  return { namespace, planOf, applying: (...objects) => planOf([kubectlApply('m', { objects })]) };
}
