export const models = {
  title: "Models",
  add: "Add a model",
  empty: {
    title: "No model yet",
    text: "Connect a hosted provider with an API key, or a server on your own computer.",
  },
  unreadable: "The models could not be read",
  keysStay: "Keys are stored on this device and sent only to the endpoint they were saved for.",
  default: "Default",
  noKey: "No key",
  cameWithoutKey: (device: string): string => `Came from ${device} without a key`,
  key: (mask: string): string => `Key ${mask}`,
  context: (tokens: string): string => `${tokens} context`,
  prices: (input: string, output: string): string => `${input} in · ${output} out`,
  free: "Free",
  pricesNote: "Prices are US dollars for a million tokens.",
  actions: (name: string): string => `Actions for ${name}`,
  makeDefault: "Make default",
  vision: "Vision model",
  textOnly: "Text only",
  makeVision: "Use as the vision model",
  makeVisionHint: "It describes images for models that read only text.",
  markTextOnly: "Mark as text only",
  markSeeing: "Mark as reading images",
  edit: "Edit",
  addSibling: "Add another from this provider",
  remove: "Remove",
  removeTitle: (name: string): string => `Remove ${name}?`,
  removeText:
    "Its key is removed with it. Its conversations stay, and can go on with another model.",
  test: "Test connection",
  testBriefly: "Test",
  answered: (duration: string): string => `The model answered in ${duration}.`,
  otherUrl: {
    title: "The API is at a slightly different address",
    text: (url: string): string => `Nothing was found at the base URL, but ${url} answers.`,
    use: "Use this address",
  },

  form: {
    editTitle: "Edit model",
    gone: { title: "This model is not set up", text: "It may have been removed in another tab." },
    back: "See all models",
    provider: "Provider",
    hosted: "Hosted",
    local: "On this computer",
    custom: "Custom endpoint",
    providerName: "Provider name",
    providerNameHint: "Your own label for this endpoint.",
    protocol: "Protocol",
    protocols: {
      "openai-chat": "OpenAI Chat Completions",
      "openai-responses": "OpenAI Responses",
      "ant-messages": "Anthropic Messages",
      gemini: "Google Gemini",
      ollama: "Ollama",
    },
    baseUrl: "Base URL",
    baseUrlExample: "https://example.com/v1",
    unusualUrl: (provider: string): string =>
      `This is not ${provider}’s own address. Whoever runs it will see your key and your chats.`,
    mayRefuseBrowsers: (provider: string): string =>
      `${provider} is reported to refuse requests from web pages. If it does, OpenRouter serves the same models.`,
    key: "API key",
    keyOptional: "Leave empty if the server needs none",
    keyPaste: "Paste your key",
    keyKept: (mask: string): string => `Using your key ${mask}`,
    keyHint: "Stored on this device and sent only to this endpoint.",
    getKey: "Get a key",
    dropKey: "Use no key",
    keyLeftBehind: "The key that this model has belongs to its old address, and will be removed.",
    model: "Model",
    modelPlaceholder: "Search, or type any model’s name",
    models: "Available models",
    unlisted: "Not in the list. It will be used as typed.",
    list: "List models",
    listed: (count: number): string =>
      count === 1 ? "The endpoint lists 1 model." : `The endpoint lists ${count} models.`,
    noneListed: {
      title: "The endpoint answers, but lists no models",
      text: "Download or load one there, or type its name if you know it.",
    },
    replaces: "You already have this model. Its entry will be updated.",
    more: "Name, limits and prices",
    displayName: "Display name",
    contextWindow: "Context window",
    contextWindowHint: "In tokens. For a local server, match what it is set to.",
    maxTokens: "Output limit",
    maxTokensHint: "The most tokens in one reply.",
    inputPrice: "Input price",
    cachedPrice: "Cached input price",
    outputPrice: "Output price",
    priceHint: "US dollars for a million tokens.",
    save: "Save",
    problems: {
      required: "Fill this in.",
      model: "Choose a model or type its name.",
      tokens: "Use a whole number, such as 128000 or 128k.",
      price: "Use a number, such as 0.25.",
      bothPrices: "Give both the input and the output price.",
    },
  },

  /** For each fault: the likely cause, and the fix. */
  faults: {
    network: {
      cause: "The connection failed",
      fix: "Check your network, and that the server is still running.",
    },
    offline: {
      cause: "You are offline",
      fix: "Reconnect, or use a model that runs on this computer.",
    },
    unreachable: {
      cause: "The server could not be reached",
      fix: "Check that it is running and that the host and port are right. A VPN, a firewall or a content blocker can also be in the way.",
    },
    cors: {
      cause: "The server does not allow this site (CORS)",
      fix: "Allow this origin in the server’s CORS settings. Some gateways also answer like this when the key or the path is wrong.",
    },
    local_network: {
      cause: "The browser is blocking your local network",
      fix: "Open the site settings from the icon beside the address bar and allow local network access (it may be called “Apps on device”). If it is allowed, check that the server is running.",
    },
    mixed_content: {
      cause: "A secure page cannot call plain HTTP",
      fix: "Serve the model over HTTPS, or forward it to a port on 127.0.0.1.",
    },
    auth: {
      cause: "The key was not accepted",
      fix: "Check that the key is there, complete and still active, and that it belongs to this provider.",
    },
    quota: {
      cause: "The account is out of credit",
      fix: "Add credit or raise the spending limit with the provider, or choose another model.",
    },
    rate_limit: {
      cause: "The provider is limiting requests",
      fix: "Wait a little and try again, or choose another model.",
    },
    server: {
      cause: "The provider had an error",
      fix: "This is usually brief. Try again, or choose another model.",
    },
    timeout: {
      cause: "The server took too long",
      fix: "Try again. A local server may still be loading the model.",
    },
    malformed: {
      cause: "The answer broke off or could not be read",
      fix: "Try again. If it keeps happening, check that the protocol is the one this server speaks.",
    },
    wrong_endpoint: {
      cause: "This address is not a model API",
      fix: "Check the protocol and the base URL, which usually ends in /v1.",
    },
    not_found: {
      cause: "The model or the address was not found",
      fix: "Check the model’s name, and whether the base URL should end in /v1. Testing the connection on the Models page tries both.",
    },
    overflow: {
      cause: "The conversation is too long for this model",
      fix: "Start a new chat, or choose a model with a larger context window.",
    },
    image_rejected: {
      cause: "The model did not accept an image",
      fix: "Choose a model that reads images, or go on without it.",
    },
    content_filter: {
      cause: "The provider’s content filter stopped this",
      fix: "Reword the request, or choose another model.",
    },
    bad_request: {
      cause: "The provider refused the request",
      fix: "Its reason is below. Check the model’s name, protocol and limits.",
    },
  },
  httpStatus: (status: number): string => `HTTP ${status}`,
  copyCommand: "Copy command",
  copyOrigin: "Copy origin",
  /** Fixes for the servers that people run themselves. A command follows each. */
  servers: {
    ollama: {
      cors: "Quit Ollama, then start it with this site allowed:",
      unreachable: "Check the host and port, and that Ollama is running:",
    },
    lmstudio: {
      cors: "Turn on “Enable CORS” in LM Studio’s server settings, which allows every origin, or run:",
      unreachable: "Check the host and port, and that LM Studio’s server is running:",
    },
    llamacpp: {
      cors: "Start llama-server again with this option added:",
      unreachable: "Check the host and port, and that llama-server is running:",
    },
    vllm: {
      cors: "Start vLLM again with this option added:",
      unreachable: "Check the host and port, and that vLLM is running:",
    },
  },
};
