// One call to an OpenAI-compatible endpoint. It uses fetch, so the example needs no package. An SDK works the same way.

const { OPENAI_BASE_URL, OPENAI_API_KEY, OPENAI_MODEL } = process.env;

/** Gives the model's next message. */
export async function chat(messages, tools) {
  const response = await fetch(`${OPENAI_BASE_URL || "https://api.openai.com/v1"}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${OPENAI_API_KEY}` },
    body: JSON.stringify({ model: OPENAI_MODEL || "scripted-agent-not-a-model", messages, tools }),
  });
  if (!response.ok) throw new Error(`The model answered ${response.status}: ${await response.text()}`);
  const { choices } = await response.json();
  return choices[0].message;
}
