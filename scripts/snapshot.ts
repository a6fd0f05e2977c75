// `npm run snapshot`: writes src/kubernetes/schema/snapshot.json from the OpenAPI and discovery of the test API server.
import fs from 'node:fs';
import { startApiServer } from '../test/support/api-server.ts';
import { DEFAULT_VERSION } from '../test/support/binaries.ts';
import { SNAPSHOT_FILE, snapshotOf } from '../test/support/snapshot.ts';

const server = await startApiServer({ version: DEFAULT_VERSION });
try {
  fs.writeFileSync(SNAPSHOT_FILE, await snapshotOf(server));
} finally {
  await server.stop();
}
