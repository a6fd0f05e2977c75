// The files that "npm run generate" writes from src/install and monitoring/alerts.yaml.
import * as z from 'zod';
import { parseConfig } from '../../src/admission/config-file.ts';
import { chartFiles } from './chart.ts';
import { kustomizeFiles } from './kustomize.ts';

/** These hold nothing but generated files. */
export const GENERATED_FOLDERS = ['manifests', 'charts/stagedoor/files'];

/** The text of each file, by its path from the project's root. */
export function installFiles(alertsYaml: string): Map<string, string> {
  const alerts = parseConfig(alertsYaml, z.looseObject({}));
  return new Map([
    ...kustomizeFiles(),
    ...chartFiles(alerts),
    // The bundle can import JSON, so the command and the image need no file beside them.
    ['src/install/alerts.json', `${JSON.stringify(alerts, null, 2)}\n`],
  ]);
}
