import { expect, test } from 'vitest';
import { MASK, redactData, redactText } from '#core';

const X = 'hunter2-hunter2';

test.for([
  `password=${X}`,
  `DB_PASSWORD: ${X}`,
  `level=info msg=connected apiKey="${X}" user=shop`,
  `{"accessToken":"${X}","user":"shop"}`,
  `{"body":"{\\"client_secret\\":\\"${X}\\"}"}`,
  `GET /login?user=shop&token=${X}&next=1`,
  `spring.datasource.password = ${X}`,
  `connecting to postgres://shop:${X}@db:5432/shop`,
  `Authorization: Bearer ${X}`,
  `Authorization: Basic ${X}`,
  `Server=db;User Id=shop;Pwd=${X};`,
  `-----BEGIN RSA PRIVATE KEY-----\n${X}\n-----END RSA PRIVATE KEY-----`,
  `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjMifQ.${X}`,
])('%s is masked', (text) => {
  expect(redactText(text)).toContain(MASK);
  expect(redactText(text)).not.toContain(X);
});

test.for([
  'password authentication failed for user "shop"',
  'secretName: login',
  'existingSecret: login',
  'automountServiceAccountToken: false',
  'listening on http://db:5432/shop at 10:30',
  'password:',
])('%s stays', (text) => {
  expect(redactText(text)).toBe(text);
});

test('in an object, a name or a flag says what a value is', () => {
  const reference = { name: 'PGPASSWORD', valueFrom: { secretKeyRef: { name: 'login', key: 'password' } } };
  const spec = (value) => ({
    env: [{ name: 'API_TOKEN', value }, { name: 'MODE', value: 'fast' }, reference],
    args: ['--password', value, `--db-password=${value}`, '--token', '--verbose', 'serve'],
    volumes: [{ name: 'tls', secret: { secretName: 'tls', defaultMode: 420 } }],
    imagePullSecrets: [{ name: 'registry' }],
  });
  expect(redactData(spec(X))).toEqual(spec(MASK));
});
