import type { Declarations } from './environment.ts';
import {
  ANY,
  BOOL,
  BYTES,
  type CelType,
  DOUBLE,
  DURATION,
  DYN,
  INT,
  listOf,
  mapOf,
  nullable,
  STRING,
  struct,
  TIMESTAMP,
  UINT,
} from './types.ts';

const EMPTY = struct('google.protobuf.Empty');
const FIELDS_ENTRY = struct('google.protobuf.Struct.FieldsEntry');
const JSON_OBJECT = mapOf(STRING, DYN);
const JSON_ARRAY = listOf(DYN);

/** Protobuf's well-known types, which every cel-go environment has. Most build one of CEL's own types. */
export const PROTOBUF: Declarations = {
  variables: { 'google.protobuf.NullValue.NULL_VALUE': INT },
  functions: [],
  typeNames: {
    'google.protobuf.Duration': DURATION,
    'google.protobuf.Timestamp': TIMESTAMP,
    [EMPTY.name]: EMPTY,
    [FIELDS_ENTRY.name]: FIELDS_ENTRY,
  },
  structs: {
    'google.protobuf.Any': { type: ANY, fields: { type_url: STRING, value: BYTES } },
    'google.protobuf.Duration': { type: DURATION, fields: { seconds: INT, nanos: INT } },
    'google.protobuf.Timestamp': { type: TIMESTAMP, fields: { seconds: INT, nanos: INT } },
    [EMPTY.name]: { type: EMPTY, fields: {} },
    [FIELDS_ENTRY.name]: { type: FIELDS_ENTRY, fields: { key: STRING, value: DYN } },
    'google.protobuf.Struct': { type: JSON_OBJECT, fields: { fields: JSON_OBJECT } },
    'google.protobuf.ListValue': { type: JSON_ARRAY, fields: { values: JSON_ARRAY } },
    'google.protobuf.Value': {
      type: DYN,
      fields: {
        null_value: INT,
        number_value: DOUBLE,
        string_value: STRING,
        bool_value: BOOL,
        struct_value: JSON_OBJECT,
        list_value: JSON_ARRAY,
      },
    },
    'google.protobuf.BoolValue': wrapper(BOOL),
    'google.protobuf.BytesValue': wrapper(BYTES),
    'google.protobuf.DoubleValue': wrapper(DOUBLE),
    'google.protobuf.FloatValue': wrapper(DOUBLE),
    'google.protobuf.Int32Value': wrapper(INT),
    'google.protobuf.Int64Value': wrapper(INT),
    'google.protobuf.StringValue': wrapper(STRING),
    'google.protobuf.UInt32Value': wrapper(UINT),
    'google.protobuf.UInt64Value': wrapper(UINT),
  },
};

function wrapper(value: CelType): Declarations['structs'][string] {
  return { type: nullable(value), fields: { value } };
}
