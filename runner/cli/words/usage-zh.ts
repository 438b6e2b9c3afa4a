import type { Phrases } from "./translate.ts";

/** What the command line says of its own misuse, and then what commander says. */
export const usageZh: Phrases = {
  'Say what to do: floe run -m "…", or pipe it in.':
    '请说明要做什么：floe run -m "…"，或通过管道传入。',
  "Give the goal with -m.": "请用 -m 给出目标。",
  '--goal takes a budget such as 500k or 2m, not "{given}".':
    "--goal 需要 500k 或 2m 这样的预算，而不是“{given}”。",
  "The piped input is not text.": "管道输入不是文本。",
  "A message holds at most {most} characters. Save it as a file, and name that.":
    "一条消息最多 {most} 个字符。请存为文件，再给出文件名。",
  "This command needs a terminal.": "此命令需要终端。",
  'An id holds up to 64 letters, digits, _, - and dots, so "{id}" cannot be one.':
    "ID 最多由 64 个字母、数字、_、- 和点组成，因此不能是“{id}”。",
  "The workspace {path} does not exist.": "工作区 {path} 不存在。",
  "The workspace {path} is a file.": "工作区 {path} 是一个文件。",
  "{id} works in {path}, and cannot be moved.": "{id} 在 {path} 中工作，不能移动。",
  "There is no session to resume in {root}.": "{root} 中没有可继续的会话。",
  'No session has the id "{id}". floe sessions lists them.':
    "没有 ID 为“{id}”的会话。可用 floe sessions 查看。",
  'More than one session has the id "{id}". floe sessions lists them.':
    "有多个会话的 ID 符合“{id}”。可用 floe sessions 查看。",
  "This conversation ran under --confine, and nothing would confine it here. Go on with: {command}":
    "此对话曾在 --confine 下运行，而这里无法限制它。请用此命令继续：{command}",
  "No model is set up for {project} in {root}. Add one with: {command}":
    "{root} 中的 {project} 还没有模型。请用此命令添加：{command}",
  "Name both the provider and the model: {names}.": "请同时指定提供商和模型：{names}。",
  "Give both --provider and --model-id.": "请同时给出 --provider 和 --model-id。",
  "A price needs both --price-cache-write and --price-output.":
    "设置价格需要同时给出 --price-cache-write 和 --price-output。",
  "{path} is there already. Name a file with -o.": "{path} 已存在。请用 -o 指定文件。",
  "Another version of {names} is installed. --replace replaces it, with any edits.":
    "已安装 {names} 的另一个版本。--replace 会替换它，修改也会丢失。",
  'The editor "{editor}" was not found. Set $EDITOR, or open {path}.':
    "找不到编辑器“{editor}”。请设置 $EDITOR，或自行打开 {path}。",
  'The editor "{editor}" failed. Set $EDITOR, or open {path}.':
    "编辑器“{editor}”出错。请设置 $EDITOR，或自行打开 {path}。",
  "These two evaluations have no case in common.": "这两次评测没有共同的用例。",
  "Name one to resume: {ids}.": "请指定要继续的一个：{ids}。",
  "No evaluation is unfinished.": "没有未完成的评测。",
  "It must be a whole number.": "必须是整数。",
  "It must be a number, such as 0.25.": "必须是数字，如 0.25。",

  "{name} must be a whole number from {least} to {most}, not {given}.":
    "{name} 必须是 {least} 到 {most} 的整数，而不是 {given}。",
  '{flag} must be an address like https://floe.example.com, not "{given}".':
    "{flag} 必须是 https://floe.example.com 这样的地址，而不是“{given}”。",
  "--public-url must start with https:// and have no path. The app cannot run on plain HTTP.":
    "--public-url 必须以 https:// 开头，且不含路径。应用无法在明文 HTTP 上运行。",
  "--public-url must have no path.": "--public-url 不能含路径。",
  "--host is empty. Name an address.": "--host 为空，请指定地址。",
  "--nats-creds and --nats-replicas need --nats.":
    "--nats-creds 和 --nats-replicas 需要与 --nats 同用。",
  "FLOE_RELAY_PASS holds at most {most} bytes.": "FLOE_RELAY_PASS 最多 {most} 字节。",
  "Port {port} is in use, perhaps by another Floe. Stop that program, or set PORT to another number.":
    "端口 {port} 已被占用，可能是另一个 Floe。请停止该程序，或将 PORT 设为其他端口。",
  "This user may not listen on port {port}. Set PORT to a number above 1023.":
    "当前用户不能监听端口 {port}。请将 PORT 设为大于 1023 的端口。",
  "Cannot listen on {address}: {cause}": "无法监听 {address}：{cause}",
  "{path} is not a folder.": "{path} 不是文件夹。",
  "{path} is Floe's own data, which cannot be shared.": "{path} 是 Floe 自己的数据，不能共享。",
  'No paired device matches "{given}". Use an id from "floe devices".':
    "没有与“{given}”相符的已配对设备。请使用 floe devices 列出的 ID。",
  'Several devices match "{given}". Use an id from "floe devices".':
    "有多台设备与“{given}”相符。请使用 floe devices 列出的 ID。",
  "A name cannot be empty.": "名称不能为空。",
  "A name can have at most {most} characters.": "名称最多 {most} 个字符。",

  "unknown command '{name}'{rest}": "未知命令 '{name}'{rest}",
  "unknown option '{flag}'{rest}": "未知选项 '{flag}'{rest}",
  "(Did you mean one of {names}?)": "（是不是指其中之一：{names}？）",
  "(Did you mean {name}?)": "（是不是指 {name}？）",
  "missing required argument '{name}'": "缺少必需的参数 '{name}'",
  "required option '{flag}' not specified": "缺少必需的选项 '{flag}'",
  "option '{flag}' argument missing": "选项 '{flag}' 缺少值",
  "option '{flag}' argument '{given}' is invalid.{rest}":
    "选项 '{flag}' 的值 '{given}' 无效。{rest}",
  "command-argument value '{given}' is invalid for argument '{name}'.{rest}":
    "参数 '{name}' 的值 '{given}' 无效。{rest}",
  "Allowed choices are {choices}.": "可选值：{choices}。",
  "option '{one}' cannot be used with option '{other}'": "选项 '{one}' 不能与 '{other}' 同用",
  "environment variable '{name}' cannot be used with option '{flag}'":
    "环境变量 '{name}' 不能与选项 '{flag}' 同用",
  "too many arguments for '{command}'. Expected {most} argument{s} but got {count}.":
    "'{command}' 的参数过多：最多 {most} 个，却给了 {count} 个。",
};
