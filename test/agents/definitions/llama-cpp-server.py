"""Builds a tiny model that can only recite the script, and serves it with llama.cpp.

The chat template ends the input with a cue for the turn that fits the conversation. The weights map each token to the
next one, so the cue decides the whole reply.
"""

import json
import os
from pathlib import Path

import gguf
import numpy

WIDTH = 64
END, SILENCE = "</s>", "<silence>"
# A turn that never ends goes on in silence until this limit. That takes long enough for Stop to be pressed first.
OUTPUT_LIMIT = 6_000
CONTEXT_LENGTH = 8_192

turns = json.loads((Path.home() / "script.json").read_text())

successors = {SILENCE: SILENCE}
template = "{% set history = messages | map(attribute='content') | join(' ') %}{{ history }}"
for index, (prompt, turn) in enumerate(turns.items()):
    if "error" in turn:
        # Each of these characters is one token, so the input overflows the context.
        cue = "x" * CONTEXT_LENGTH
    else:
        cue, text = f"<cue{index}>", turn["text"]
        chain = [cue, text[:14], text[14:], SILENCE if turn.get("cut") or turn.get("staysOpen") else END]
        successors.update(zip(chain, chain[1:]))
    conditions = [f"messages[-1].content == {json.dumps(prompt)}"]
    conditions += [f"{json.dumps(text)} in history" for text in turn.get("remembers", [])]
    template += "{%% if %s %%}%s{%% endif %%}" % (" and ".join(conditions), cue)

kinds = {"<unk>": gguf.TokenType.UNKNOWN, "<s>": gguf.TokenType.CONTROL, END: gguf.TokenType.CONTROL}
kinds |= {f"<0x{byte:02X}>": gguf.TokenType.BYTE for byte in range(256)}
kinds |= {token: gguf.TokenType.USER_DEFINED for token in successors} | {SILENCE: gguf.TokenType.CONTROL}
tokens = list(kinds)

# The last dimension stands for every token outside the script, and leads straight to the end.
embedding, output = numpy.zeros((2, len(tokens), WIDTH), numpy.float32)
dimensions = {token: index for index, token in enumerate(successors)}
for row, token in enumerate(tokens):
    embedding[row, dimensions.get(token, -1)] = 1
    output[tokens.index(successors.get(token, END)), dimensions.get(token, -1)] = 10

path = str(Path.home() / "scripted.gguf")
writer = gguf.GGUFWriter(path, "llama")
writer.add_context_length(CONTEXT_LENGTH)
writer.add_embedding_length(WIDTH)
writer.add_feed_forward_length(WIDTH)
writer.add_block_count(1)
writer.add_head_count(1)
writer.add_layer_norm_rms_eps(1e-5)
writer.add_tokenizer_model("llama")
writer.add_token_list(tokens)
writer.add_token_types(list(kinds.values()))
writer.add_chat_template(template)
writer.add_tensor("token_embd.weight", embedding)
writer.add_tensor("output.weight", output)
for name in ["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"]:
    writer.add_tensor(f"{name}.weight", numpy.ones(WIDTH, numpy.float32))
for name in ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"]:
    writer.add_tensor(f"blk.0.{name}.weight", numpy.zeros((WIDTH, WIDTH), numpy.float32))
writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()

options = ["--model", path, "--port", os.environ["PORT"], "--predict", str(OUTPUT_LIMIT), "--threads", "1"]
os.execvp("llama-server", ["llama-server", *options])
