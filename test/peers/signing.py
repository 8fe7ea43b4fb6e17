"""Signs as a runner, with the standardwebhooks package and what docs/protocol.md says, and nothing of ours."""

import hashlib
import json
import sys
import uuid
from datetime import datetime, timezone

from standardwebhooks import Webhook, WebhookVerificationError


def sign_message(secret, body):
    message_id, now = f"msg_{uuid.uuid4().hex}", datetime.now(timezone.utc)
    return {
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(message_id, now, body),
    }


def sign_request(secret, method, path, body):
    digest = hashlib.sha256(body.encode() if isinstance(body, str) else body).hexdigest()
    return {**sign_message(secret, f"{method} {path}\n{digest}"), "assay-body-sha256": digest}


def verify(secret, headers, body):
    try:
        return {"message": Webhook(secret).verify(body, headers)}
    except WebhookVerificationError as error:
        return {"refused": str(error)}


if __name__ == "__main__":
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps(globals()[name](*arguments)), flush=True)
