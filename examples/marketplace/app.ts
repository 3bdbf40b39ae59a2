import { input, plan, text } from 'slipway';
import { checkPermissions, checkVersion, helmChart, secret } from 'slipway/steps';
import * as v from 'valibot';
import { database, gateway, inMarketplace } from './shared.ts';

/** The catalogue's apps differ only in name here. A real one would have a plan of its own for each. */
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
  // The prerequisites' `ready` is our own code, so `slipway job` must be told what it reads.
  const allowed = checkPermissions('rights', {
    can: [{ verbs: ['list'], resources: ['deployments'], namespace: '*' }],
  });
  const login = secret('login', {
    keys: {
      ADMIN_PASSWORD: { value: adminPassword, generate: 20 },
      DATABASE_PASSWORD: database.map(({ password }) => password),
    },
  });
  const release = helmChart(name, {
    chart: inMarketplace('charts/app'),
    values: { title, memory, databaseHost: database.map(({ host }) => host) },
    rollbackOnFailure: true,
    after: [login, gateway],
  });

  return plan(name, {
    namespace: name,
    steps: [supported, allowed, release],
    presets: { small: { memory: '32Mi' }, large: { memory: '128Mi' } },
    outputs: { adminPassword: login.map((keys) => keys.ADMIN_PASSWORD) },
    notes: text`"${title}" answers at http://${name}.${name}. Its password is the output adminPassword.`,
  });
}
