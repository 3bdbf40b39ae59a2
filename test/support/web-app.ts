import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { folderWith } from './files.ts';
import { engine } from './kind.ts';
import { object, unique } from './objects.ts';
import { REGISTRY } from './registry.ts';

/** A conda prefix with the packages `postgresql` and `traefik`, to build stand-ins for their public images from. */
const PROGRAMS = process.env.SLIPWAY_TEST_PROGRAMS;
export const PUBLIC_IMAGES = ['node:22-slim', 'postgres:18', 'traefik:v3.7'];
export const canBuildWebApp = PROGRAMS !== undefined || process.env.SLIPWAY_REQUIRE_ALL !== undefined;

/** What the public image's entry point does, as far as the example needs it. */
const START_POSTGRES = `#!/bin/sh
set -e
if [ "$(id -u)" = 0 ]; then
  mkdir -p "$PGDATA" && chown -R postgres /var/lib/postgresql
  exec su postgres -c "PATH=$PATH exec $0"
fi
if [ ! -s "$PGDATA/PG_VERSION" ]; then
  printf %s "$POSTGRES_PASSWORD" >/tmp/password
  initdb --no-sync --pwfile=/tmp/password --auth-local=trust --auth-host=scram-sha-256
  echo 'host all all all scram-sha-256' >>"$PGDATA/pg_hba.conf"
fi
exec postgres -c 'listen_addresses=*'
`;

const RECIPES = {
  'node:22-slim': () => folderWith({ Dockerfile: 'FROM node:slim' }),
  'traefik:v3.7'() {
    const folder = folderWith({ Dockerfile: 'FROM node:slim\nCOPY traefik /\nENTRYPOINT ["/traefik"]' });
    cpSync(join(PROGRAMS, 'bin/traefik'), join(folder, 'traefik'));
    return folder;
  },
  async 'registry:2'() {
    const folder = folderWith({
      'config.yml': {
        version: '0.1',
        storage: { filesystem: { rootdirectory: '/var/lib/registry' } },
        http: { addr: ':5000' },
      },
      Dockerfile: `FROM node:slim\nCOPY root config.yml /\nCMD ["${REGISTRY}", "serve", "/config.yml"]`,
    });
    // A static program has no libraries.
    const libraries = (await execa('ldd', [REGISTRY], { reject: false })).stdout.match(/\/\S+/g) ?? [];
    for (const path of [REGISTRY, ...libraries])
      cpSync(path, join(folder, 'root', path), { dereference: true });
    return folder;
  },
  async 'postgres:18'() {
    const folder = folderWith({
      start: START_POSTGRES,
      Dockerfile: `FROM node:slim
COPY root /
COPY start /start
RUN printf 'root:x:0:0::/:/bin/sh\\npostgres:x:999:999::/tmp:/bin/sh\\n' >/etc/passwd
ENV PATH=${PROGRAMS}/bin:$PATH PGDATA=/var/lib/postgresql/18/docker
ENTRYPOINT ["/start"]`,
    });
    // The programs have their prefix built in, so it keeps its path.
    const programs = ['postgres', 'initdb', 'psql', 'pg_dump', 'pg_isready'].map((name) =>
      join(PROGRAMS, 'bin', name),
    );
    const modules = ['plpgsql.so', 'dict_snowball.so'].map((name) => join(PROGRAMS, 'lib', name));
    const libraries = (await execa('ldd', programs)).stdout.match(/(?<==> )\/\S+/g);
    const shared = [
      'postgres.bki',
      'zoneinfo',
      'timezonesets',
      'extension/plpgsql.control',
      'extension/plpgsql--1.0.sql',
      'tsearch_data',
    ];
    const { stdout: loose } = await execa('find', [join(PROGRAMS, 'share'), '-maxdepth', '1', '-type', 'f']);
    for (const path of new Set([
      ...programs,
      ...modules,
      ...libraries,
      ...loose.split('\n'),
      ...shared.map((name) => join(PROGRAMS, 'share', name)),
    ]))
      cpSync(path, join(folder, 'root', path), { recursive: true, dereference: true });
    return folder;
  },
};

/** Builds the images that the example names, where the engine lacks them. Resolves to a way to remove those. */
export async function buildPublicImages(names = PUBLIC_IMAGES) {
  const built = [];
  for (const name of names) {
    if (await engine('image', 'inspect', name).catch(() => false)) continue;
    await engine('build', `--tag=${name}`, await RECIPES[name]());
    built.push(name);
  }
  return () => Promise.all(built.map((name) => engine('rmi', name).catch(() => {})));
}

/** A cluster with no provisioner has only so many volumes. */
export const spareVolume = (name = unique('spare')) =>
  object('v1', 'PersistentVolume', name, {
    spec: {
      storageClassName: 'standard',
      capacity: { storage: '1Gi' },
      accessModes: ['ReadWriteOnce'],
      hostPath: { path: `/var/spare/${name}`, type: 'DirectoryOrCreate' },
    },
  });
