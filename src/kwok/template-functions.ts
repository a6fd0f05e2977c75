// Every function that KWOK 0.8.0 gives a template, with its Go signature. The type checker and the evaluator both
// read this table.
import { readSignatures, type Signature } from '../languages/template/signature.ts';
import { isAtLeast, type KwokVersion } from './releases.ts';
import type { Target } from './target.ts';

/** The name that KWOK gives every template. */
export const TEMPLATE_NAME = '_';

/** A signature, then the functions that have it. An `error` result is left out: it ends the template. */
const GO = `
  (any) bool: not
  (any) int: len
  (any, any) bool: ne lt le gt ge
  (any, ...any) bool: eq
  (any, ...any) any: and or index call
  (...any) string: print println html js urlquery
  (string, ...any) string: printf`;

/** Sprig's `slice` hides Go's. */
const SPRIG = `
  () string: hello uuidv4
  (string) string: trim upper lower title untitle nospace initials swapcase shuffle snakecase camelcase kebabcase
    b64enc b64dec b32enc b32dec sha1sum sha256sum sha512sum adler32sum bcrypt genPrivateKey regexQuoteMeta
    base dir clean ext osBase osDir osClean osExt env expandenv getHostByName fail
  (string) bool: isAbs osIsAbs
  (string) int: atoi
  (string) any: fromJson mustFromJson
  (int) string: randAlpha randAlphaNum randAscii randNumeric randBytes
  (int, string) string: abbrev trunc repeat wrap indent nindent
  (int, int, string) string: abbrevboth substr
  (int, string, string) string: wrapWith
  (string, string) string: trimAll trimall trimPrefix trimSuffix regexFind mustRegexFind htpasswd encryptAES
    decryptAES
  (string, string) bool: contains hasPrefix hasSuffix regexMatch mustRegexMatch semverCompare
  (string, string, string) string: replace regexReplaceAll mustRegexReplaceAll regexReplaceAllLiteral
    mustRegexReplaceAllLiteral
  (string, string, int) string: plural
  (string, string) []string: splitList
  (string, string, int) []string: regexFindAll mustRegexFindAll regexSplit mustRegexSplit
  (string, string) map[string]string: split
  (string, int, string) map[string]string: splitn
  (...any) string: cat quote squote
  (any) string: toString typeOf kindOf toJson mustToJson toPrettyJson mustToPrettyJson toRawJson mustToRawJson
    ago duration durationRound htmlDate
  (string, any) string: join date

  (any) int: int
  (any) int64: int64 add1 toDecimal
  (any, any) int64: sub div mod
  (...any) int64: add
  (any, ...any) int64: mul max biggest min
  (any) float64: float64 add1f floor ceil
  (...any) float64: addf
  (any, ...any) float64: subf mulf divf maxf minf
  (any, int, ...float64) float64: round
  (int, int) int: randInt
  (int) []int: until
  (int, int, int) []int: untilStep
  (...int) string: seq

  (any) bool: empty
  (...any) bool: all any
  (any, any) bool: deepEqual has mustHas
  (string, any) bool: typeIs typeIsLike kindIs
  (any, any, bool) any: ternary
  (any) any: first mustFirst last mustLast deepCopy mustDeepCopy
  (...any) any: coalesce concat dig
  (any, ...any) any: default slice mustSlice

  (...any) []any: list tuple
  (any) []any: rest mustRest initial mustInitial reverse mustReverse uniq mustUniq compact mustCompact
  (any, any) []any: append mustAppend push mustPush prepend mustPrepend
  (any, ...any) []any: without mustWithout
  (any) []string: toStrings sortAlpha
  (int, any) [][]any: chunk mustChunk

  (...any) map[string]any: dict
  (map[string]any) []any: values
  (...map[string]any) []string: keys
  (string, ...map[string]any) []any: pluck
  (map[string]any, string) any: get
  (map[string]any, string) bool: hasKey
  (map[string]any, string) map[string]any: unset
  (map[string]any, string, any) map[string]any: set
  (map[string]any, ...string) map[string]any: pick omit
  (map[string]any, ...map[string]any) any: merge mustMerge mergeOverwrite mustMergeOverwrite

  () time.Time: now
  (string, string) time.Time: toDate mustToDate
  (string, time.Time) time.Time: dateModify date_modify mustDateModify must_date_modify
  (time.Time) string: unixEpoch
  (any, string) string: htmlDateInZone
  (string, any, string) string: dateInZone date_in_zone

  (string) map[string]any: urlParse
  (map[string]any) string: urlJoin
  (string) *semver.Version: semver
  (uint32, string, string, string, string) string: derivePassword
  (string, string) certificate: buildCustomCert
  (string, int) certificate: genCA
  (string, int, string) certificate: genCAWithKey
  (string, []any, []any, int) certificate: genSelfSignedCert
  (string, []any, []any, int, string) certificate: genSelfSignedCertWithKey
  (string, []any, []any, int, certificate) certificate: genSignedCert
  (string, []any, []any, int, certificate, string) certificate: genSignedCertWithKey`;

const KWOK = `
  () string: Now StartTime Version NodeIP NodeName PodIP
  () int: NodePort
  () any: NodeConditions
  (value any) string: Quote
  (value any, indent ...int) string: YAML
  (nodeName string) string: NodeIPWith
  (nodeName string) []string: NodeIPsWith
  (nodeName string, hostNetwork bool, uid string, name string, namespace string) string: PodIPWith
  (nodeName string, hostNetwork bool, uid string, name string, namespace string) []string: PodIPsWith`;

/** The functions that only some controllers or releases have. */
const LIMITS: Partial<Record<string, Pick<TemplateFunction, 'kinds' | 'added'>>> = {
  sha512sum: { added: '0.7' },
  NodeIP: { kinds: ['Pod', 'Node'] },
  NodeName: { kinds: ['Node'] },
  NodePort: { kinds: ['Node'] },
  PodIP: { kinds: ['Pod'] },
  NodeIPWith: { kinds: ['Pod'] },
  PodIPWith: { kinds: ['Pod'] },
  NodeIPsWith: { kinds: ['Pod'], added: '0.8' },
  PodIPsWith: { kinds: ['Pod'], added: '0.8' },
};

interface TemplateFunction extends Signature {
  readonly library: 'Go' | 'Sprig' | 'KWOK';
  /** Set when only the controllers of these kinds have it. */
  readonly kinds?: readonly NonNullable<Target['typed']>[];
  /** Set when the oldest release lacks it. */
  readonly added?: KwokVersion;
}

export const TEMPLATE_FUNCTIONS: ReadonlyMap<string, TemplateFunction> = new Map([
  ...declare('Go', GO),
  ...declare('Sprig', SPRIG),
  ...declare('KWOK', KWOK),
]);

function declare(library: TemplateFunction['library'], table: string): [string, TemplateFunction][] {
  return readSignatures(table).map(([name, signature]) => [name, { ...signature, library, ...LIMITS[name] }]);
}

/** The first release in which a Stage for `target` can call `name`, if there is one. */
export function firstRelease(name: string, { typed }: Target): KwokVersion | undefined {
  const declared = TEMPLATE_FUNCTIONS.get(name);
  if (!declared || (declared.kinds && !declared.kinds.some((kind) => kind === typed))) return undefined;
  // It began in the Node controller.
  if (name === 'NodeConditions' && typed !== 'Node') return '0.6';
  return declared.added ?? '0.5';
}

export function hasFunction(name: string, target: Target, version: KwokVersion): boolean {
  const added = firstRelease(name, target);
  return added !== undefined && isAtLeast(version, added);
}
