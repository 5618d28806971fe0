import type { KeyRule, OmissionRule, ValueRule } from "./rule.js";
import { emptyKey } from "./rules/empty-key.js";
import { emptyString } from "./rules/empty-string.js";
import { encodedJson } from "./rules/encoded-json.js";
import { enumList } from "./rules/enum-list.js";
import { enumSpelling } from "./rules/enum-spelling.js";
import { flattenedKeys } from "./rules/flattened-keys.js";
import { indexKeys } from "./rules/index-keys.js";
import { itemMarkup } from "./rules/item-markup.js";
import { itemWrapper } from "./rules/item-wrapper.js";
import { keySpelling } from "./rules/key-spelling.js";
import { loneValue } from "./rules/lone-value.js";
import { missingSeconds } from "./rules/missing-seconds.js";
import { nullAsAbsent } from "./rules/null-as-absent.js";
import { numberForString } from "./rules/number-for-string.js";
import { stringForScalar } from "./rules/string-for-scalar.js";
import { unknownNull } from "./rules/unknown-null.js";
import { uriEncoding } from "./rules/uri-encoding.js";
import { wrapperKey } from "./rules/wrapper-key.js";

/** `loneValue` is last, because it looks at the candidates of the others. */
export const VALUE_RULES: readonly ValueRule[] = [
  stringForScalar,
  numberForString,
  enumSpelling,
  uriEncoding,
  missingSeconds,
  encodedJson,
  wrapperKey,
  itemWrapper,
  indexKeys,
  itemMarkup,
  enumList,
  loneValue,
];

export const KEY_RULES: readonly KeyRule[] = [keySpelling, flattenedKeys];

export const OMISSION_RULES: readonly OmissionRule[] = [nullAsAbsent, emptyKey, unknownNull, emptyString];
