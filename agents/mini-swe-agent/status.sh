if command -v curl >/dev/null; then
  curl -sS -w "\n" -H "Authorization: Bearer $ASSAY_GATEWAY_TOKEN" "$ASSAY_STATUS_URL"
else
  node -e 'fetch(process.env.ASSAY_STATUS_URL, { headers: { authorization: `Bearer ${process.env.ASSAY_GATEWAY_TOKEN}` } }).then((reply) => reply.text()).then(console.log)'
fi
