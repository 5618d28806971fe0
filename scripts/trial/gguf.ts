// Writes a model of the Llama architecture, with SmolLM2's tokenizer, in llama.cpp's file format. The converter
// that comes with llama.cpp needs Python and PyTorch.
import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";

const ALIGNMENT = 32;
const VALUE = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
const TENSOR = { f32: 0, bf16: 30 };
const TOKEN = { normal: 1, control: 3 };
const NAMES = {
  "model.embed_tokens": "token_embd",
  "model.norm": "output_norm",
  "model.layers": "blk",
  input_layernorm: "attn_norm",
  post_attention_layernorm: "ffn_norm",
  "self_attn.q_proj": "attn_q",
  "self_attn.k_proj": "attn_k",
  "self_attn.v_proj": "attn_v",
  "self_attn.o_proj": "attn_output",
  "mlp.gate_proj": "ffn_gate",
  "mlp.up_proj": "ffn_up",
  "mlp.down_proj": "ffn_down",
};

type Config = Record<
  | "bos_token_id"
  | "eos_token_id"
  | "hidden_size"
  | "intermediate_size"
  | "max_position_embeddings"
  | "num_attention_heads"
  | "num_hidden_layers"
  | "num_key_value_heads"
  | "rms_norm_eps"
  | "rope_theta",
  number
>;
interface Tokenizer {
  added_tokens: { id: number }[];
  model: { vocab: Record<string, number>; merges: string[] };
}
type Header = Record<string, { shape: [number, ...number[]]; data_offsets: [number, number] }>;

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const padding = (length: number) => Buffer.alloc((ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT);
const integer = (value: number) => [u32(VALUE.uint32), u32(value)];
const float = (value: number) => [u32(VALUE.float32), Buffer.from(Float32Array.of(value).buffer)];
const string = (value: string) => [u32(VALUE.string), text(value)];
const array = (type: number, items: Buffer[]) => [u32(VALUE.array), u32(type), u64(items.length), ...items];

/** Converts the bfloat16 `model.safetensors` in `folder`, with its `config.json` and `tokenizer.json`. */
export async function writeGguf(folder: string, target: string): Promise<void> {
  const config = JSON.parse(readFileSync(join(folder, "config.json"), "utf8")) as Config;
  const tokenizer = JSON.parse(readFileSync(join(folder, "tokenizer.json"), "utf8")) as Tokenizer;
  const metadata = Object.entries(metadataOf(config, tokenizer));
  const tensors = readTensors(
    join(folder, "model.safetensors"),
    config.hidden_size / config.num_attention_heads,
  );
  let offset = 0;
  const header = Buffer.concat([
    ...[Buffer.from("GGUF"), u32(3), u64(tensors.length), u64(metadata.length)],
    ...metadata.flatMap(([key, value]) => [text(key), ...value]),
    ...tensors.flatMap(({ name, shape, type, data }) => {
      const start = offset;
      offset += data.length + padding(data.length).length;
      return [text(name), u32(shape.length), ...shape.map(u64).reverse(), u32(type), u64(start)];
    }),
  ]);
  const parts = [header, ...tensors.map(({ data }) => data)];
  await writeFile(
    target,
    parts.flatMap((part) => [part, padding(part.length)]),
  );
}

function metadataOf(config: Config, { model, added_tokens }: Tokenizer) {
  const tokens = Object.entries(model.vocab)
    .sort((left, right) => left[1] - right[1])
    .map(([token]) => token);
  const types = tokens.map((_, at) =>
    added_tokens.some(({ id }) => id === at) ? TOKEN.control : TOKEN.normal,
  );
  return {
    "general.architecture": string("llama"),
    "llama.block_count": integer(config.num_hidden_layers),
    "llama.context_length": integer(config.max_position_embeddings),
    "llama.embedding_length": integer(config.hidden_size),
    "llama.feed_forward_length": integer(config.intermediate_size),
    "llama.attention.head_count": integer(config.num_attention_heads),
    "llama.attention.head_count_kv": integer(config.num_key_value_heads),
    "llama.attention.layer_norm_rms_epsilon": float(config.rms_norm_eps),
    "llama.rope.freq_base": float(config.rope_theta),
    "tokenizer.ggml.model": string("gpt2"),
    "tokenizer.ggml.pre": string("smollm"),
    "tokenizer.ggml.tokens": array(VALUE.string, tokens.map(text)),
    "tokenizer.ggml.token_type": array(VALUE.int32, types.map(u32)),
    "tokenizer.ggml.merges": array(VALUE.string, model.merges.map(text)),
    "tokenizer.ggml.bos_token_id": integer(config.bos_token_id),
    "tokenizer.ggml.eos_token_id": integer(config.eos_token_id),
    "tokenizer.ggml.add_bos_token": [u32(VALUE.bool), Buffer.of(0)],
  };
}

function readTensors(path: string, headSize: number) {
  const file = readFileSync(path);
  const start = 8 + Number(file.readBigUInt64LE(0));
  const { __metadata__, ...header } = JSON.parse(file.toString("utf8", 8, start)) as Header;
  return Object.entries(header).map(([key, { shape, data_offsets }]) => {
    const name = Object.entries(NAMES).reduce((renamed, [from, to]) => renamed.replace(from, to), key);
    const data = file.subarray(start + data_offsets[0], start + data_offsets[1]);
    if (shape.length === 1) return { name, shape, type: TENSOR.f32, data: toFloat32(data) };
    const isRotated = /attn_[qk]\./.test(name);
    return { name, shape, type: TENSOR.bf16, data: isRotated ? interleaved(data, shape[0], headSize) : data };
  });
}

/** A bfloat16 is the upper half of a float32. */
function toFloat32(data: Buffer): Buffer {
  return Buffer.from(
    Uint32Array.from({ length: data.length / 2 }, (_, at) => data.readUInt16LE(at * 2) << 16).buffer,
  );
}

/** Hugging Face keeps the pairs that RoPE rotates in the two halves of a head, and llama.cpp next to each other. */
function interleaved(data: Buffer, rows: number, headSize: number): Buffer {
  const size = data.length / rows;
  const order = Array.from({ length: rows }, (_, row) => {
    const inHead = row % headSize;
    return row - inHead + (inHead >> 1) + (inHead % 2) * (headSize / 2);
  });
  return Buffer.concat(order.map((row) => data.subarray(row * size, (row + 1) * size)));
}
