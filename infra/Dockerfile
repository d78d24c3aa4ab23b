FROM node:22-slim AS build
WORKDIR /source
COPY . .
RUN npm run build \
  && mkdir -p /release/apps/cli \
  && cp -r package.json LICENSE bin /release/ \
  && cp -r apps/cli/dist /release/apps/cli/

# The bundle has no dependencies, so the image has no node_modules.
FROM node:22-slim
COPY --from=build /release /opt/gistree
RUN ln -s /opt/gistree/bin/gistree.js /usr/local/bin/gistree
USER node
WORKDIR /home/node
EXPOSE 8080
ENTRYPOINT ["gistree"]
CMD ["serve", "--host", "0.0.0.0"]
