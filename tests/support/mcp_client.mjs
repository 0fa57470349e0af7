// node mcp_client.mjs SDK_FOLDER FAREBOX JSON [VERSION]: lists the tools and calls the first, with the official client.
import { createRequire } from 'node:module'

const [folder, command, json, pin] = process.argv.slice(2)
const require = createRequire(`${folder}/`)
const { Client } = require('@modelcontextprotocol/client')
const { StdioClientTransport } = require('@modelcontextprotocol/client/stdio')

const client = new Client({ name: 'a-test', version: '1' }, pin ? { versionNegotiation: { mode: { pin } } } : {})
await client.connect(new StdioClientTransport({ command, args: ['mcp'], env: process.env }))
if (!pin) await client.ping()
const { tools } = await client.listTools()
const progress = []
const onprogress = each => progress.push(each.progress)
const result = await client.callTool({ name: tools[0].name, arguments: JSON.parse(json) }, { onprogress })
await client.close()
console.log(JSON.stringify({ tools, progress, result }))
