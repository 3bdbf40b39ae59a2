import { fileURLToPath } from 'node:url';
import type { Plan } from 'slipway';
import blog from './apps/blog/plan.ts';
import database from './apps/database/plan.ts';
import wiki from './apps/wiki/plan.ts';

const plans: Plan<unknown>[] = [database, blog, wiki];

/** Each app, with the folder in which its relative paths start. */
export const catalogue = plans.map((plan) => ({
  name: plan.name,
  plan,
  cwd: fileURLToPath(new URL(`apps/${plan.name}`, import.meta.url)),
}));
