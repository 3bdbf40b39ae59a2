import { dirname, relative, resolve } from 'node:path';
import {
  describeValue,
  didYouMean,
  isOutput,
  isPlan,
  isSlipwayError,
  messageOf,
  SlipwayError,
  type Plan,
} from '#core';
import { statPath } from '#kube';
import type { Bundled } from '#engine';
import * as steps from '#steps';
import { importFile } from './import-file.ts';

export interface LoadedPlan {
  readonly plan: Plan;
  readonly folder: string;
  readonly bundle?: Bundled;
}

/** A command's first argument: a path, or in a bundle the way to its plan. */
export type PlanSource = string | (() => Promise<LoadedPlan>);

/** Imports a TypeScript or JavaScript file whose default export is a plan. */
export async function loadPlan(file: PlanSource): Promise<LoadedPlan> {
  if (typeof file === 'function') return file();
  const path = resolve(file);
  const found = await statPath(file, '.');
  if (!found.isFile()) throw new SlipwayError('INVALID_PLAN', `"${file}" is a folder. Name the plan's file.`);

  const exports = await importFile(path).catch((error: unknown) => {
    const message = explainLoadError(messageOf(error));
    const code = isSlipwayError(error) ? error.code : 'INVALID_PLAN';
    throw new SlipwayError(code, `${placeOf(error, path, file)}: ${message}`, { cause: error });
  });
  const plan = await exports.default;
  if (isPlan(plan)) return { plan, folder: dirname(path) };

  const named = Object.keys(exports).find((name) => isPlan(exports[name]));
  const fault =
    plan === undefined
      ? 'has no default export'
      : `exports ${isOutput(plan) ? 'a step' : describeValue(plan)} by default, not a plan`;
  throw new SlipwayError(
    'INVALID_PLAN',
    `${file} ${fault}. End it with "export default ${named ?? 'plan(…)'}".`,
  );
}

function explainLoadError(message: string): string {
  const missing = /^Cannot find module '((?:@[\w.-]+\/)?\w[\w.-]*)['/]/.exec(message)?.[1];
  if (missing && missing !== 'slipway') return `${message.split('\n', 1)[0]}. Run "npm install ${missing}".`;
  // The loader turns imports into properties, so a wrong name fails only when it is called.
  const name = /^\(0 , _\w+\.(\w+)\) is not a function/.exec(message)?.[1];
  if (!name) return message.replace(/\nRequire stack:.*/s, '');
  const names = Object.keys(steps);
  return `"${name}" is not exported from where it is imported.${names.includes(name) ? ' It is in "slipway/steps".' : didYouMean(name, names)}`;
}

/** The line of the plan that threw, in place of a stack trace. */
function placeOf(error: unknown, path: string, file: string): string {
  const stack = error instanceof Error ? (error.stack ?? '') : '';
  const line = /^:(\d+)/.exec(stack.slice(stack.indexOf(`${path}:`) + path.length))?.[1];
  return stack.includes(`${path}:`) && line ? `${relative('.', path) || file}, line ${line}` : file;
}
