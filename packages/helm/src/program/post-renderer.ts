import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { toYaml, type KubeObject, type SourcedObject } from '#kube';
import type { FullContext } from '#engine';
import type { Helm } from './helm.ts';
import { writePlugins } from './plugins.ts';
import { parseRendered } from './rendered.ts';
import { assertChartSeparated } from './separators.ts';

const RELAY = fileURLToPath(new URL('./relay.js', import.meta.url));

export type Edit = (item: SourcedObject) => Promise<readonly KubeObject[]>;

export interface HelmExtras {
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

/** Runs a Helm command whose rendered objects pass through `edit` before they are applied. */
export async function withPostRenderer<T>(
  edit: Edit,
  helm: Helm,
  context: FullContext,
  command: (extras: HelmExtras) => Promise<T>,
): Promise<T> {
  const folder = context.makeFolder();
  const path = process.platform === 'win32' ? `\\\\.\\pipe\\slipway-${randomUUID()}` : join(folder, 'relay');
  const sockets = new Set<Socket>();
  let failure: { error: unknown } | undefined;

  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const chunks: Buffer[] = [];
    sockets.add(socket);
    socket.on('error', () => {}).on('data', (chunk) => chunks.push(chunk));
    socket.on('end', () => {
      editManifest(Buffer.concat(chunks).toString(), edit).then(
        (edited) => socket.end(edited),
        (error: unknown) => {
          failure = { error };
          socket.end();
        },
      );
    });
  });
  await once(server.listen(path), 'listening');
  try {
    const { args, env } = (await helm.major()) < 4 ? AS_PROGRAM : await asPlugin(folder, helm, context);
    return await command({ args, env: { ...env, SLIPWAY_RELAY: path, NODE_OPTIONS: '' } });
  } catch (error) {
    throw failure ? failure.error : error;
  } finally {
    for (const socket of sockets) socket.destroy();
    server.close();
  }
}

const AS_PROGRAM: HelmExtras = {
  args: [`--post-renderer=${process.execPath}`, `--post-renderer-args=${RELAY}`],
  env: {},
};

/** Helm 4 takes a post-renderer only as a plugin. */
async function asPlugin(folder: string, helm: Helm, { cwd }: FullContext): Promise<HelmExtras> {
  const plugins = join(folder, 'plugins');
  // Helm splits a command at spaces before it expands variables, so paths go in by variables.
  const platformCommand = [{ command: '${SLIPWAY_NODE}', args: ['${SLIPWAY_RELAY_PROGRAM}'] }];
  const plugin = {
    apiVersion: 'v1',
    type: 'postrenderer/v1',
    name: 'slipway',
    version: '1.0.0',
    runtime: 'subprocess',
  };
  await writePlugins(plugins, { ...plugin, runtimeConfig: { platformCommand } }, helm, cwd);
  return {
    args: ['--post-renderer=slipway'],
    // Helm loads no plugin unless it can write to its cache, and the user's home may be read-only.
    env: {
      HELM_PLUGINS: plugins,
      HELM_CACHE_HOME: join(folder, 'cache'),
      SLIPWAY_NODE: process.execPath,
      SLIPWAY_RELAY_PROGRAM: RELAY,
    },
  };
}

async function editManifest(manifest: string, edit: Edit): Promise<string> {
  assertChartSeparated(manifest);
  const documents: string[] = [];
  for (const { text, objects } of parseRendered(manifest)) {
    const edited: KubeObject[] = [];
    for (const item of objects) edited.push(...(await edit(item)));
    const isSame = isDeepStrictEqual(
      edited,
      objects.map((item) => item.object),
    );
    const comment = /^# Source: .*\n/m.exec(text)?.[0] ?? '';
    documents.push(...(isSame ? [text] : edited.map((object) => comment + toYaml(object))));
  }
  return documents.map((text) => `---\n${text}`).join('') || '---\n';
}
