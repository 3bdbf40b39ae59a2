import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { create } from 'tar';
import { thisHost } from '#core';
import { folderWith } from './files.ts';
import { serve } from './servers.ts';

export const HERE = `${thisHost().os}-${thisHost().arch}`;
export const ELSEWHERE = HERE === 'darwin-arm64' ? 'linux-amd64' : 'darwin-arm64';

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

/** A stand-in for a vendor's program. */
export const saying = (text) => `#!/bin/sh\necho '${text}'\n`;

export function tarOf(files, { gzip = true } = {}) {
  const [cwd, file] = [folderWith(files), join(folderWith(), 'archive')];
  create({ cwd, file, gzip, sync: true }, ['.']);
  return readFileSync(file);
}

/** A stand-in for a vendor's site, on loopback. A file that is a function answers by itself. */
export async function vendorSite() {
  const [files, requests] = [new Map(), []];
  const { url, server } = await serve((request, response) => {
    requests.push(request.url.slice(1));
    const file = files.get(request.url.slice(1));
    if (typeof file === 'function') file(response);
    else response.writeHead(file === undefined ? 404 : 200).end(file);
  });
  return {
    url,
    files,
    requests,
    /** Gives what `downloads` has for a platform. */
    publish(name, content) {
      files.set(name, content);
      return { url: `${url}/${name}`, sha256: sha256(content) };
    },
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}
