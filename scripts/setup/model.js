/** A small language model and its server, for their suite alone. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { program } from "./programs.js";
import { modelTools } from "./python.js";
import { root, run, tools } from "./shell.js";
import { conda } from "./sources.js";

const name = "HuggingFaceTB/SmolLM2-135M-Instruct";
const file = join(tools, "model.gguf");

/** @type {import("./needs.js").Need[]} */
export const model = [
  program(
    "llama-server",
    existsSync,
    "These tests need llama-server on the PATH (brew install llama.cpp), or micromamba.",
    (prefix) => [conda(prefix, "llama.cpp=*=cpu*")],
  ),
  modelTools,
  {
    name,
    met: () => existsSync(file),
    sources: [
      {
        name: "Hugging Face",
        available: () => true,
        install: () =>
          run(join(tools, "model/bin/python"), [join(root, "test/model/make_model.py"), name, file], {
            env: { HF_HOME: join(tools, "model/hub"), HF_HUB_DISABLE_TELEMETRY: "1" },
          }),
      },
    ],
    advice: `These tests need ${name} from Hugging Face. HF_ENDPOINT names a mirror.`,
  },
];
