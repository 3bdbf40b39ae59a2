import { dataOf, describeRef, isConfiguration, refOf, type KubeObject } from 'slipway/kube';

/** The result of a step that applies objects says what was done in this run. What a pod reads is their data. */
const configurationOf = new WeakMap<object, unknown>();

/** Lets a step's result stand for the data of its ConfigMaps and Secrets, where another step restarts on it. */
export function standingFor<Result extends object>(
  objects: readonly (KubeObject | undefined)[],
  result: Result,
): Result {
  const data = objects.flatMap((one) =>
    one && isConfiguration(one) ? [[describeRef(refOf(one)), dataOf(one)] as const] : [],
  );
  configurationOf.set(result, Object.fromEntries(data));
  return result;
}

export function withRestartValues<Options extends { restartOn?: readonly unknown[] | false }>(
  options: Options,
): Options {
  if (!options.restartOn) return options;
  return {
    ...options,
    restartOn: options.restartOn.map((value) => configurationOf.get(value as object) ?? value),
  };
}
