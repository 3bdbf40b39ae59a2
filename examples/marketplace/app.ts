import { input, plan, text } from 'slipway';
import { checkVersion, helmChart, prerequisite, secret } from 'slipway/steps';
import * as v from 'valibot';
import databasePlan from './apps/database/plan.ts';
import { gateway } from './gateway.ts';

/** The catalogue's apps differ only in name here. Relative paths start in each app's folder. */
export function app(name: string) {
  const title = input('title', v.optional(v.string(), `My ${name}`), {
    description: 'Shown on the front page',
  });
  const memory = input('memory', v.optional(v.picklist(['32Mi', '128Mi']), '32Mi'), {
    description: 'Memory to request',
  });
  const adminPassword = input('adminPassword', v.optional(v.pipe(v.string(), v.minLength(12))), {
    description: 'Generated unless it is given',
    secret: true,
  });

  const supported = checkVersion('kubernetes', { range: '>=1.29' });
  const database = prerequisite('database', { plan: databasePlan, preset: '5GB' });
  const login = secret('login', {
    keys: {
      ADMIN_PASSWORD: { value: adminPassword, generate: 20 },
      DATABASE_PASSWORD: database.map(({ password }) => password),
    },
  });
  const release = helmChart(name, {
    chart: '../../charts/app',
    values: { title, memory, databaseHost: database.map(({ host }) => host) },
    rollbackOnFailure: true,
    after: [login, gateway],
  });

  return plan(name, {
    version: '1.0.0',
    namespace: name,
    steps: [supported, release],
    presets: { small: { memory: '32Mi' }, large: { memory: '128Mi' } },
    outputs: { adminPassword: login.map((keys) => keys.ADMIN_PASSWORD) },
    notes: text`"${title}" answers at http://${name}.${name}. Its password is the output adminPassword.`,
  });
}
