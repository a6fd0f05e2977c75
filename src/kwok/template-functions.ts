import type { Target } from './target.ts';

const GO = `
  and call eq ge gt html index js le len lt ne not or print printf println slice urlquery`;

const SPRIG = `
  abbrev abbrevboth add add1 add1f addf adler32sum ago all any append atoi b32dec b32enc b64dec b64enc base
  bcrypt biggest buildCustomCert camelcase cat ceil chunk clean coalesce compact concat contains date
  dateInZone dateModify date_in_zone date_modify decryptAES deepCopy deepEqual default derivePassword dict
  dig dir div divf duration durationRound empty encryptAES env expandenv ext fail first float64 floor
  fromJson genCA genCAWithKey genPrivateKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert
  genSignedCertWithKey get getHostByName has hasKey hasPrefix hasSuffix hello htmlDate htmlDateInZone
  htpasswd indent initial initials int int64 isAbs join kebabcase keys kindIs kindOf last list lower max
  maxf merge mergeOverwrite min minf mod mul mulf mustAppend mustChunk mustCompact mustDateModify
  mustDeepCopy mustFirst mustFromJson mustHas mustInitial mustLast mustMerge mustMergeOverwrite mustPrepend
  mustPush mustRegexFind mustRegexFindAll mustRegexMatch mustRegexReplaceAll mustRegexReplaceAllLiteral
  mustRegexSplit mustRest mustReverse mustSlice mustToDate mustToJson mustToPrettyJson mustToRawJson
  mustUniq mustWithout must_date_modify nindent nospace now omit osBase osClean osDir osExt osIsAbs pick
  pluck plural prepend push quote randAlpha randAlphaNum randAscii randBytes randInt randNumeric regexFind
  regexFindAll regexMatch regexQuoteMeta regexReplaceAll regexReplaceAllLiteral regexSplit repeat replace
  rest reverse round semver semverCompare seq set sha1sum sha256sum sha512sum shuffle slice snakecase
  sortAlpha split splitList splitn squote sub subf substr swapcase ternary title toDate toDecimal toJson
  toPrettyJson toRawJson toString toStrings trim trimAll trimPrefix trimSuffix trimall trunc tuple typeIs
  typeIsLike typeOf uniq unixEpoch unset until untilStep untitle upper urlJoin urlParse uuidv4 values
  without wrap wrapWith`;

/** What every template can call besides the functions of KWOK itself. */
export const LIBRARY_FUNCTIONS: ReadonlySet<string> = new Set((GO + SPRIG).trim().split(/\s+/));

export interface KwokFunction {
  /** The arguments that it needs. */
  readonly parameters: readonly string[];
  /** Set when it takes any number more. */
  readonly variadic?: true;
  /** Set when only the controllers of these kinds have it. */
  readonly kinds?: readonly NonNullable<Target['typed']>[];
}

const POD_IDENTITY = ['nodeName', 'hostNetwork', 'uid', 'name', 'namespace'];

/** As of KWOK 0.8.0. */
export const KWOK_FUNCTIONS: ReadonlyMap<string, KwokFunction> = new Map<string, KwokFunction>([
  ['NodeConditions', { parameters: [] }],
  ['Now', { parameters: [] }],
  ['Quote', { parameters: ['value'] }],
  ['StartTime', { parameters: [] }],
  ['Version', { parameters: [] }],
  ['YAML', { parameters: ['value'], variadic: true }],
  ['NodeIP', { parameters: [], kinds: ['Pod', 'Node'] }],
  ['NodeName', { parameters: [], kinds: ['Node'] }],
  ['NodePort', { parameters: [], kinds: ['Node'] }],
  ['NodeIPWith', { parameters: ['nodeName'], kinds: ['Pod'] }],
  ['NodeIPsWith', { parameters: ['nodeName'], kinds: ['Pod'] }],
  ['PodIP', { parameters: [], kinds: ['Pod'] }],
  ['PodIPWith', { parameters: POD_IDENTITY, kinds: ['Pod'] }],
  ['PodIPsWith', { parameters: POD_IDENTITY, kinds: ['Pod'] }],
]);
