// What the adapter uses of Pi's extension API.

/**
 * @typedef {object} Model
 * @property {string} provider
 * @property {string} id
 * @property {string} name
 * @property {string} api
 * @property {number} contextWindow
 * @property {{ supportsMidConvoSystemMessages?: boolean, supportsMidConvoToolChanges?: boolean }} [compat]
 * @property {{ input: number, output: number, cacheRead: number, cacheWrite: number }} cost
 *
 * @typedef {object} Usage
 * @property {number} input
 * @property {number} output
 * @property {number} cacheRead
 * @property {number} cacheWrite
 * @property {number} [cacheWrite1h]
 * @property {{ total: number }} cost
 *
 * @typedef {{ type: string } & Record<string, any>} Block
 * @typedef {{ role: string, content?: string | Block[] } & Record<string, any>} Message
 * @typedef {Message & { content: Block[], provider: string, model: string, usage: Usage }} Response
 * @typedef {{ id: string, type: string } & Record<string, any>} Entry
 * @typedef {{ sourceEntry: Entry, messages: Message[] }} ProjectedEntry
 * @typedef {{ name: string, description: string, disableModelInvocation?: boolean }} Skill
 * @typedef {{ name: string, description: string, sourceInfo: { path: string } }} Tool
 * @typedef {{ toolName: string, toolCallId: string, input: Record<string, any> }} ToolCall
 *
 * @typedef {object} Ui
 * @property {(text: string, kind?: 'info' | 'warning' | 'error') => void} notify
 * @property {(title: string, text: string) => Promise<boolean>} confirm
 * @property {(key: string, text: string | undefined) => void} setStatus
 * @property {() => string} getEditorText
 * @property {(text: string) => void} setEditorText
 * @property {{ fg: (colour: string, text: string) => string }} theme
 *
 * @typedef {object} Sessions
 * @property {() => string} getSessionId
 * @property {() => string | undefined} getSessionFile
 * @property {() => Entry[]} getBranch
 * @property {() => { entries: ProjectedEntry[], messages: Message[] }} buildSessionProjection
 *
 * @typedef {object} Registry
 * @property {() => Model[]} getAvailable
 * @property {(provider: string, id: string) => Model | undefined} find
 * @property {(model: Model, context: object, options: object) => { result(): Promise<Response> }}
 *   streamSimple
 *
 * @typedef {object} Context
 * @property {'tui' | 'rpc' | 'json' | 'print'} mode
 * @property {boolean} hasUI
 * @property {Ui} ui
 * @property {string} cwd
 * @property {Sessions} sessionManager
 * @property {Registry} modelRegistry
 * @property {Model | undefined} model
 * @property {{ model: Model }[]} scopedModels
 * @property {() => boolean} isIdle
 * @property {() => { tokens: number | null, contextWindow: number } | undefined} getContextUsage
 * @property {(options: Record<'onComplete' | 'onError', (outcome: unknown) => void>) => void} compact
 *
 * @typedef {(event: any, ctx: Context) => unknown} Handler
 *
 * @typedef {object} Pi
 * @property {(event: string, handler: Handler) => () => void} on
 * @property {{ on(name: string, hear: (data: any) => void): void, emit(name: string, data: object): void }}
 *   events
 * @property {(name: string, command: object) => void} registerCommand
 * @property {(tool: object) => void} registerTool
 * @property {() => Tool[]} getAllTools
 * @property {() => string[]} getActiveTools
 * @property {(names: string[]) => void} setActiveTools
 * @property {(model: Model) => Promise<boolean>} setModel
 * @property {() => string} getThinkingLevel
 * @property {(level: string) => void} setThinkingLevel
 * @property {(type: string, data?: object) => void} appendEntry
 * @property {() => { compaction?: { enabled?: boolean, reserveTokens?: number } }} getSettings
 */

export {}
