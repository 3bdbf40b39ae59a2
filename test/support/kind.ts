import { execa } from 'execa';
import { toolName } from '#core';
import { engineTool } from '#steps';

export const engine = (...args) => execa(toolName(engineTool()), args);

export const deleteCluster = (name) =>
  execa('kind', ['delete', 'cluster', '--name', name, '--kubeconfig', '/dev/null'], { reject: false });

export const containersOf = async (name) =>
  (await engine('ps', '--all', '--quiet', '--filter', `label=io.x-k8s.kind.cluster=${name}`)).stdout
    .split('\n')
    .filter(Boolean);

/** Pulls only where the engine lacks the image. */
export const ensureImage = (image) => engine('image', 'inspect', image).catch(() => engine('pull', image));
