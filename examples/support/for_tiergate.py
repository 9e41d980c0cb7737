import json
import sys

from support import Conversation

for line in sys.stdin:
    request = json.loads(line)
    if request.get("turn", 0) == 0:
        conversation = Conversation()
    answer = conversation.reply(request["input"])
    print(json.dumps({"output": answer, "state": {"orders": conversation.shop.orders}}), flush=True)
