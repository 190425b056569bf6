import "./styles/console.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { cache, watchSignIn } from "./api/index.ts";
import { Console } from "./shell/Console.tsx";
import { applyTheme } from "./shell/theme.ts";

applyTheme();
watchSignIn();
createRoot(document.getElementById("console") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={cache}>
      <Console />
    </QueryClientProvider>
  </StrictMode>,
);
