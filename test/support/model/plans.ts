import { z } from 'zod';
import { input, plan, sensitive } from 'slipway';
import { helmChart, kubectlApply, secret } from 'slipway/steps';
import { chartWith } from '../files.ts';
import { claim, configMap, database, deployment, PROBED, secretWith } from '../objects.ts';

/** Every planted secret has this in it, as have most things that a chart can make of one. */
export const PLANTED = /planted/i;

/** What a plan can have, by name. The two instances draw from the same names. */
const THINGS = {
  settings: ({ value }) => configMap('settings', { value: `${value}` }),
  extra: ({ value }) => configMap('extra', { [`key-${value}`]: 'on' }),
  tokens: ({ value }) => secretWith('tokens', { [`key-${value}`]: 'some-token' }),
  web: ({ image = 0 }, password) => {
    const optional = true;
    const env = [
      { name: `PASSWORD_${image}`, value: password },
      { name: 'KEY', valueFrom: { secretKeyRef: { name: 'login', key: 'c', optional } } },
    ];
    const envFrom = [
      { configMapRef: { name: 'settings', optional } },
      { secretRef: { name: 'tokens', optional } },
    ];
    return deployment(
      'web',
      { container: { ...PROBED, image: `web:${image}`, env, envFrom } },
      { replicas: 1 },
    );
  },
  url: (_thing, password) => configMap('url', { url: password }),
  files: () => claim('files'),
  db: (_thing, _password, login) => {
    const set = database('db', login);
    Object.assign(set.spec.template.spec.containers[0], PROBED);
    return { ...set, spec: { ...set.spec, persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' } } };
  },
};

export const NAMES = Object.keys(THINGS);
export const PLACES = ['first', 'second', 'chart'];

/** A plan as data, which the commands edit. */
export const draftWith = (things, release) => ({
  things,
  release,
  stage: 'a',
  password: 0,
  keys: ['a', 'b'],
  off: [],
  ids: { first: 'first', second: 'second', chart: 'chart' },
});

/** What a user gives for the password of a database in a manifest, unless the input is left out. */
export const GIVEN = 'Planted-by-hand';

export function planOf(id, { things, release, stage, password, keys, ids, off }, instance) {
  const planted = sensitive(`it's Planted/${password}`);
  const given = secret(`${instance}-given`, {
    keys: { password: input('dbPassword', z.string().default('change-me'), { secret: true }) },
  });
  const loginAt = (place) => (place === 'chart' ? '{{ .Release.Name }}-generated' : `${instance}-given`);
  const objectsAt = (place, spelling) =>
    Object.entries(things).flatMap(([name, thing]) =>
      thing.place === place ? THINGS[name](thing, spelling, loginAt(place)) : [],
    );
  const manifests = ['first', 'second']
    .filter((place) => objectsAt(place).length > 0)
    .map((place) =>
      kubectlApply(ids[place], {
        objects: objectsAt(place, planted),
        after: given,
        when: !off.includes(place),
      }),
    );
  const generated = secretWith(loginAt('chart'), { password: '{{ randAlphaNum 12 }}' });
  const chart = chartWith({
    'all.yaml': [
      generated,
      configMap('{{ .Release.Name }}-own'),
      ...objectsAt('chart', '{{ urlquery .Values.password }}'),
    ],
  });
  return plan(id, {
    namespace: `${id}-${stage}`,
    stateNamespace: `${id}-state`,
    steps: [
      given,
      ...manifests,
      helmChart(ids.chart, {
        chart,
        release,
        values: { password: planted },
        after: manifests,
        when: !off.includes('chart'),
      }),
      ...(keys.length > 0
        ? [secret('login', { keys: Object.fromEntries(keys.map((key) => [key, { generate: 12 }])) })]
        : []),
    ],
  });
}

/** Someone else's chart, with the names of the plan's. */
export function theirChart(metadata) {
  return chartWith({
    'all.yaml': [
      secretWith('{{ .Release.Name }}-generated', { password: 'theirs' }, metadata),
      configMap('{{ .Release.Name }}-own', { by: 'them' }, metadata),
    ],
  });
}
