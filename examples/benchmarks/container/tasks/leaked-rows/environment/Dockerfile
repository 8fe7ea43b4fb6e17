FROM node:22-slim

WORKDIR /app
ENV AUDIT_DATA=/app/data
COPY data/ $AUDIT_DATA/
