import * as v from 'valibot';
import { SlipwayError } from '#core';

// No message quotes a value, which may be a credential.
const text = v.string('text. Put it in quotes');
const optionalText = v.nullish(text);
const flag = v.nullish(v.boolean('true or false, without quotes'));
const listOf = <Item extends v.GenericSchema>(item: Item) => v.nullish(v.array(item, 'a list'));
const mapOf = <Fields extends v.ObjectEntries>(fields: Fields) => v.looseObject(fields, 'a map');
const base64 = v.nullish(v.pipe(text, v.regex(/^[A-Za-z\d+/=\r\n]*$/, 'base64')));

const CLUSTER = mapOf({
  server: text,
  'certificate-authority': optionalText,
  'certificate-authority-data': base64,
  'insecure-skip-tls-verify': flag,
  'tls-server-name': optionalText,
  'proxy-url': optionalText,
  'disable-compression': flag,
  extensions: listOf(mapOf({ name: text, extension: v.optional(v.unknown()) })),
});

const EXEC = mapOf({
  apiVersion: optionalText,
  command: text,
  args: listOf(text),
  env: listOf(mapOf({ name: text, value: optionalText })),
  installHint: optionalText,
  interactiveMode: optionalText,
  provideClusterInfo: flag,
});

const USER = mapOf({
  token: v.nullish(v.pipe(text, v.regex(/^[ -~]*$/, 'one line of ASCII'))),
  tokenFile: optionalText,
  username: optionalText,
  password: optionalText,
  'client-certificate': optionalText,
  'client-certificate-data': base64,
  'client-key': optionalText,
  'client-key-data': base64,
  as: optionalText,
  'as-uid': optionalText,
  'as-groups': listOf(text),
  'as-user-extra': v.nullish(v.record(text, v.array(text, 'a list'), 'a map')),
  exec: v.nullish(EXEC),
  'auth-provider': v.nullish(mapOf({ name: text, config: v.nullish(v.record(text, optionalText, 'a map')) })),
});

export type ClusterEntry = v.InferOutput<typeof CLUSTER>;
export type ExecEntry = v.InferOutput<typeof EXEC>;
export type UserEntry = v.InferOutput<typeof USER>;

/** What kubectl refuses, since it leaves in doubt who is asking, or whom to trust. */
type Conflict<Entry> = readonly [applies: (entry: Entry) => unknown, fault: string];

const fileAndData = (field: string): Conflict<Record<string, unknown>> => [
  (entry) => entry[field] && entry[`${field}-data`],
  `has both "${field}" and "${field}-data"`,
];

const CLUSTER_CONFLICTS: readonly Conflict<ClusterEntry>[] = [
  fileAndData('certificate-authority'),
  [
    (cluster) => cluster['insecure-skip-tls-verify'] && hasPem(cluster, 'certificate-authority'),
    'has both a certificate authority and "insecure-skip-tls-verify"',
  ],
];

const USER_CONFLICTS: readonly Conflict<UserEntry>[] = [
  fileAndData('client-certificate'),
  fileAndData('client-key'),
  [(user) => hasPem(user, 'client-certificate') && !hasPem(user, 'client-key'), 'has no "client-key"'],
  [(user) => (user.token || user.tokenFile) && user.username, 'has both a token and a "username"'],
  [(user) => user.exec && user['auth-provider'], 'has both "exec" and "auth-provider"'],
  [
    (user) => user['auth-provider'] && user['auth-provider'].name !== 'oidc',
    'has an "auth-provider" that kubectl and Helm no longer have. Use the cloud\'s exec plugin',
  ],
  [
    (user) =>
      !user.as &&
      (user['as-uid'] || user['as-groups']?.length || Object.keys(user['as-user-extra'] ?? {})[0]),
    'has no "as" to go with the rest of its impersonation',
  ],
];

export function toClusterEntry(entry: unknown, subject: string): ClusterEntry {
  return check(CLUSTER, CLUSTER_CONFLICTS, entry, subject);
}

export function toUserEntry(entry: unknown, subject: string): UserEntry {
  return check(USER, USER_CONFLICTS, entry, subject);
}

function check<Entry>(
  schema: v.GenericSchema<unknown, Entry>,
  conflicts: readonly Conflict<Entry>[],
  entry: unknown,
  subject: string,
): Entry {
  const refuse = (fault: string) => new SlipwayError('INVALID_OPTION', `${subject} ${fault}.`);
  const parsed = v.safeParse(schema, entry, { abortEarly: true });
  if (!parsed.success) {
    const [issue] = parsed.issues;
    const field = `"${v.getDotPath(issue)}"`;
    throw refuse(issue.input === undefined ? `has no ${field}` : `needs ${field} to be ${issue.message}`);
  }
  const conflict = conflicts.find(([applies]) => applies(parsed.output));
  if (conflict) throw refuse(conflict[1]);
  return parsed.output;
}

function hasPem(entry: Record<string, unknown>, field: string): boolean {
  return Boolean(entry[field] || entry[`${field}-data`]);
}
