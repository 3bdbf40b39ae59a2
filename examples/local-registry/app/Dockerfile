FROM node:22-slim
COPY server.cjs /app/
CMD ["node", "/app/server.cjs"]
