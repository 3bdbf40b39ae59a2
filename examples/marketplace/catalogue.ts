import { fileURLToPath } from 'node:url';
import blog from './apps/blog/plan.ts';
import database from './apps/database/plan.ts';
import wiki from './apps/wiki/plan.ts';

/** Each app, with the folder in which its relative paths start. */
export const catalogue = [database, blog, wiki].map((plan) => ({
  name: plan.name,
  plan,
  cwd: fileURLToPath(new URL(`apps/${plan.name}`, import.meta.url)),
}));
